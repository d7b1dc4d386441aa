"""Fitting the collections and the picker's panel, which `movierec.discovery` stores and shows."""
