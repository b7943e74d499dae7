//! Bytes to a cart and back: .p8, .p8.png, compression, includes and metadata. Opens no file.
