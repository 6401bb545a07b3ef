"""What runs in Chromium. These tests share one browser."""
