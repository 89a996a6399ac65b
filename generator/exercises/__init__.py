"""One module per family. Modules with a leading underscore hold steps that families share."""
