//! The operations that users ask for, shared by the window and the command line.
