from browser_agent import Progress


class Notices(Progress):
    def __init__(self):
        self.lines = []

    def notice(self, text):
        self.lines.append(text)
