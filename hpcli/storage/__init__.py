"""The party file, the journal and git. The only place that knows how TOML is written."""
