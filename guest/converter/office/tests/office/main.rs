//! Converts generated files of each format, whole, damaged and past the limits.

mod allocation;
mod changes;
mod charts;
mod damage;
mod doc;
mod docx;
mod embedded;
mod epub;
mod file;
mod formulas;
mod hidden;
mod limits;
mod odf;
mod ppt;
mod pptx;
mod rtf;
mod sheets;
mod signs;
mod xls;
mod xlsb;
mod xlsx;
mod xml;
