//! Boxes, queries and movement, as pure geometry.
