# What reads and writes compressed files and archives.
