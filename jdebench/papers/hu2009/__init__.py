"""Hu, Qiu, Glazko, Klebanov and Yakovlev 2009."""
