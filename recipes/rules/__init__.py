"""Fits the rules to planted faults, and sets their thresholds by their false alarms."""
