name: public_private
public: 0.3  # the share of series on the public board; at 1, that board decides
submissions: 1
closeness: 0.5  # the correlation between the noise of a team's submissions
who: all  # or the place of the one team that submits more than once
