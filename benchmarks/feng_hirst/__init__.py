"""Feng & Hirst 2012, with the Barzilay & Lapata 2008 experiments that it builds on."""
