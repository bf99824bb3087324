//! Converts generated files of each format, whole, damaged and past the limits.

mod allocation;
mod damage;
mod doc;
mod docx;
mod epub;
mod file;
mod limits;
mod odf;
mod ppt;
mod pptx;
mod rtf;
mod xls;
mod xlsb;
mod xlsx;
mod xml;
