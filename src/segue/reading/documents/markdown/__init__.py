"""Markdown and MDX, as GitHub, site generators and note-taking apps write them."""
