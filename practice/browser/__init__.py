"""What runs the same Python in a browser, under Pyodide."""
