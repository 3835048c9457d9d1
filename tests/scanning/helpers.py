import jdebench


def scan(*data, **options):
    return jdebench.scan(*data, **{"permutations": 0, "threads": 1, "progress": False} | options)
