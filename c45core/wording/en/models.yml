# The members of the blend: a label for each, and their number in words.
model_c45: C4.5 tree
model_cart: CART
model_forest: Random forest
model_gbm: GBM

# How a sentence mentions the members.
member_cart: CART
member_forest: a forest
member_gbm: a GBM
members_comma: '{first}, {next}'
members_and: '{first} and {next}'

number_1: one
number_2: two
number_3: three
number_4: four
number_5: five
number_6: six
number_7: seven
number_8: eight
number_9: nine

training_tree_alone: There are too few leavers for {members}, so the tree stands alone.
