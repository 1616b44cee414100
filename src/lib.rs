mod format;
mod model;
