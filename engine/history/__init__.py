"""What a learner writes as it goes: its log, its events and its status."""
