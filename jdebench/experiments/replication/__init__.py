"""`experiment=replication`: pair methods compared on real data, where no truth is known."""
