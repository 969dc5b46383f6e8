"""Every payment as an entry, so that totals are exact over the whole inbox."""
