use crate::wit::exports::satchel::files::store_contract::Guest;
use crate::{Files, imports::host};

impl Guest for Files {
    fn check() -> Vec<String> {
        satchel_contract::check(host())
    }

    fn race(session_id: String) -> Vec<String> {
        satchel_contract::race(host(), &session_id)
    }
}
