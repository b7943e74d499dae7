mod bindings;
mod gamepads;
mod shelf;
mod watch;
