//! A web page that shows an exhibit.
