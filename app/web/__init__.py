"""The feed API and the dashboard, served from the published history."""
