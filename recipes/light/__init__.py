"""The `default` model: fine-tune the encoder, export it, then mix and calibrate."""
