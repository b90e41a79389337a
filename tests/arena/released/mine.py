class Mine:
    ranges = {"greed": (0.0, 2.0)}

    def __init__(self, greed=1.0):
        self.greed = greed

    def choose(self, position):
        return position.plans()[0][0]
