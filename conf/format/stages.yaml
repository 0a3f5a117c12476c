name: stages
count: 5
spend: true  # false gives every look the whole alpha
