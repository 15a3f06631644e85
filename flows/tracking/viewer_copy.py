"""The report as MLflow's viewer needs it."""

import hashlib
from base64 import b64encode

# The viewer shows a blob in a sandboxed frame, which may not navigate even to a place within itself.
SCRIPT = """
addEventListener("click", event => {
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  document.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
});
"""
POLICY = "default-src 'none';"


def with_working_links(report: str) -> str:
    """The page's policy lets this one script run, and still no other."""
    allowed = b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
    report = report.replace(POLICY, f"{POLICY} script-src 'sha256-{allowed}';", 1)
    return report.replace("</head>", f"<script>{SCRIPT}</script>\n</head>", 1)
