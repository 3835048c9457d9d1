"""What every layer uses: errors, seeds, files, processes, the labelled matrix, the design and estimates."""
