"""Works out how a panel is wired from what a person sees on it."""
