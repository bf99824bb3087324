//! The first bytes of a binary formula's tokens, which MS-XLS calls Ptg.

/// Stands for the formula of the cell that it names.
pub const SHARED_FORMULA: u8 = 0x01;
pub const FIRST_OPERATOR: u8 = 0x03;
pub const LAST_OPERATOR: u8 = 0x11;
pub const PLUS: u8 = 0x12;
pub const MINUS: u8 = 0x13;
pub const PERCENT: u8 = 0x14;
pub const PARENTHESES: u8 = 0x15;
pub const MISSING_ARGUMENT: u8 = 0x16;
pub const STRING: u8 = 0x17;
pub const ATTRIBUTE: u8 = 0x19;
pub const ERROR: u8 = 0x1c;
pub const BOOL: u8 = 0x1d;
pub const INTEGER: u8 = 0x1e;
pub const NUMBER: u8 = 0x1f;

/// Kinds of attribute: the table of jumps that `CHOOSE` has, and `SUM` of one argument.
pub const CHOOSE_ATTRIBUTE: u8 = 0x04;
pub const SUM_ATTRIBUTE: u8 = 0x10;

/// From here on, two bits give a token's class: whether a reference, a value or an array is wanted.
/// That does not show in the formula, so the codes below are without those bits.
pub const FIRST_CLASSED: u8 = 0x20;
pub const ARRAY: u8 = 0x00;
pub const FIXED_FUNCTION: u8 = 0x01;
pub const VARIADIC_FUNCTION: u8 = 0x02;
pub const NAME: u8 = 0x03;
pub const CELL: u8 = 0x04;
pub const AREA: u8 = 0x05;
/// These announce a part of the formula whose result Excel caches. They show nothing.
pub const FIRST_SUBEXPRESSION: u8 = 0x06;
pub const LAST_SUBEXPRESSION: u8 = 0x09;
pub const DELETED_CELL: u8 = 0x0a;
pub const DELETED_AREA: u8 = 0x0b;
pub const RELATIVE_CELL: u8 = 0x0c;
pub const RELATIVE_AREA: u8 = 0x0d;
pub const EXTERNAL_NAME: u8 = 0x19;
pub const SHEET_CELL: u8 = 0x1a;
pub const SHEET_AREA: u8 = 0x1b;
pub const DELETED_SHEET_CELL: u8 = 0x1c;
pub const DELETED_SHEET_AREA: u8 = 0x1d;
