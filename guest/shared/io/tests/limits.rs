//! Limits by name.

use satchel_io::Limits;

#[test]
fn each_limit_can_be_set_alone() {
    for (name, default) in Limits::default().values() {
        let mut limits = Limits::default();
        limits.set(name, default + 1).unwrap();
        let named: Vec<_> =
            limits.values().into_iter().filter(|(known, _)| *known == name).collect();
        assert_eq!(named, [(name, default + 1)]);
    }
}
