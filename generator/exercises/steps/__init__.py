"""Steps that families of several topics share."""
