//! A Swift class's three names: its symbol, the runtime's name for it, and Swift's own.

use itertools::Itertools;

/// The text with `Kit.Base` for each word such as `_TtC3Kit4Base`.
pub fn demangled(text: &str) -> String {
    let is_in_word = |it: char| it.is_alphanumeric() || "_$".contains(it);
    let pieces = text.split_inclusive(|it| !is_in_word(it)).map(|piece| {
        let word = piece.trim_end_matches(|it| !is_in_word(it));
        class_path(word).map_or(piece.into(), |path| path + &piece[word.len()..])
    });
    pieces.collect()
}

/// The `3Kit4Base` of `_$s3Kit4BaseCN`, which is a class, or of `_$s3Kit4BaseCMs`, its stub.
pub(crate) fn mangled_class(symbol: &str) -> Option<&str> {
    let mangled = symbol.strip_prefix("_$s")?;
    mangled.strip_suffix("CN").or_else(|| mangled.strip_suffix("CMs"))
}

/// The runtime spells a class as its symbol does only if that is just a module and a name.
pub(crate) fn runtime_name(symbol: &str) -> Option<String> {
    let mangled = mangled_class(symbol)?;
    let mut rest = mangled;
    identifier(&mut rest)?;
    identifier(&mut rest)?;
    rest.is_empty().then(|| format!("_TtC{mangled}"))
}

/// After `_Tt`, a letter stands for the class and for each class, struct or enum around it. The
/// module's name follows, and then theirs. Generic and local classes are left as they are.
fn class_path(word: &str) -> Option<String> {
    let nested = word.strip_prefix("_TtC")?;
    let mut rest = nested.trim_start_matches(['C', 'V', 'O']);
    let depth = nested.len() - rest.len() + 1;
    let mut path = vec![identifier(&mut rest)?];
    for _ in 0..depth {
        // A private name comes after a hash of its file's name.
        if let Some(private) = rest.strip_prefix('P') {
            rest = private;
            identifier(&mut rest)?;
        }
        path.push(identifier(&mut rest)?);
    }
    rest.is_empty().then(|| path.iter().join("."))
}

/// Takes a length, and that many bytes. A zero begins a compressed word, and no length.
fn identifier<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (length, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit())?);
    let (identifier, rest) = rest.split_at_checked(length.parse().ok()?)?;
    *text = rest;
    (!length.starts_with('0')).then_some(identifier)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("-[_TtC3Kit4Base(X) run:]", "-[Kit.Base(X) run:]")]
    #[case("_TtCV3Kit5Outer5Inner, _TtC1A1B.", "Kit.Outer.Inner, A.B.")]
    #[case("_TtC3KitP33_0123456789ABCDEF0123456789ABCDEF6Hidden", "Kit.Hidden")]
    #[case::too_long("_TtC3Kit9Base", "_TtC3Kit9Base")]
    #[case::too_short("_TtC3Kit2Base", "_TtC3Kit2Base")]
    #[case::symbol("_OBJC_CLASS_$__TtC3Kit4Base", "_OBJC_CLASS_$__TtC3Kit4Base")]
    fn only_whole_class_names_change(#[case] text: &str, #[case] shown: &str) {
        assert_eq!(super::demangled(text), shown);
    }
}
