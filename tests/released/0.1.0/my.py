import jdebench


@jdebench.correlation_score(invariances=["shift", "scale"])
def tightening(r, r0, r1, weight=1.0):
    return (r0**2 + r1**2) / 2 - weight * r**2
