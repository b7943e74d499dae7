//! P8SCII, the 8-bit character set, and its spelling in Unicode.
