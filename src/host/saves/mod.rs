mod folder;
mod p8d;
