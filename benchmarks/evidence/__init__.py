"""Do the chosen passages hold the answer that people marked?"""
