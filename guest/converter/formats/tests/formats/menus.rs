use crate::convert;

const MENUS: &str = "<nav><a href=/a>Home</a></nav><div role=navigation>Shop</div>";
const NOTICE: &str = "*[The page's menus are left out.]*\n";

#[test]
fn menus_go_where_the_main_content_is_marked() {
    for main in [
        "<main>Text</main>",
        "<div role='main'>Text</div>",
        "<MAIN>Text</MAIN>",
        "<div role=main>Text</div>",
    ] {
        let page = format!("<html>{MENUS}{main}<footer>Prices without tax</footer>");
        assert_eq!(
            convert("a.html", page).markdown,
            format!("Text\n\nPrices without tax\n\n{NOTICE}")
        );
    }
}

#[test]
fn menus_stay_where_it_is_not() {
    let markdown = convert("a.html", format!("<html>{MENUS}<p>Text")).markdown;
    assert!(markdown.contains("Home") && markdown.ends_with("Shop\n\nText\n"), "{markdown}");
}

#[test]
fn a_menu_that_is_left_open_ends_at_the_content() {
    assert_eq!(
        convert("a.html", "<html><nav>Home<main>Text").markdown,
        format!("Text\n\n{NOTICE}")
    );
}
