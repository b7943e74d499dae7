//! The sequencer and the synthesiser.
