"""The rewiring score of genes."""
