"""word2vec: an input makes a vector h from the window, and an output scores h against words."""
