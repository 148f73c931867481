"""The DevTools socket, and the tabs, requests and downloads that it reports."""
