"""How far a verdict can be trusted."""
