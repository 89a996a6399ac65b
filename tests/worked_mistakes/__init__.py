"""What each mistake gives, worked from its description and the printed question alone.

A function is named after its family. It yields a question's code and, for each mistake, the part
and the answer. `boostdrill show CODE` prints the question. Never paste in what the product gives.
"""
