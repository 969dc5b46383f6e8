"""The drop-in proxy: one walk masks a request in any dialect, and one restores its reply."""
