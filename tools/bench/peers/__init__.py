"""Other renderers, each of which builds its own copy of a matprev scene."""
