//! The dossier, as one HTML file.
