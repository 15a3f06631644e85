-- One row for each node of the level, attribute and code, with the weight of each class.
-- `pair` is the node's number with the attribute's in its low bits: one integer groups and sorts faster.
-- Only the level's first nodes are counted from their cases. Each node in `subtractions` gets its parent's
-- counts, from the previous level, minus those of its smaller sibling.
{% from "tree/macros.sql" import each, total %}
with cells as (
    {% for word in words %}
    select node_bits | attribute_bits | ((word >> shift) & mask) as cell, {{ each("sum(weight_#) as weight_#", classes) }}
    from (
        select
            cast(node as bigint) << {{ attribute_bits + code_bits }} as node_bits,
            word_{{ word }} as word,
            {{ each("case when label = # then weight else 0e0 end as weight_#", classes) }}
        from {{ cases }}
        where node < {{ level.count_scanned }}
    ) as chosen
    cross join (
        select attribute << {{ code_bits }} as attribute_bits, shift, mask from {{ attributes }} where word = {{ word }}
    ) as fields
    group by cell
    {{ "union all" if not loop.last }}
    {% endfor %}
),

counted as (
    select cell >> {{ code_bits }} as pair, cast(cell & {{ 2 ** code_bits - 1 }} as integer) as code, {{ each("weight_#", classes) }}
    from cells
)

select * from counted
{% if subtractions %}
where pair < {{ level.count_open * 2 ** attribute_bits }}
union all
select
    parents.pair + ((larger - parent) * {{ 2 ** attribute_bits }}) as pair,
    parents.code,
    {{ each("parents.weight_# - coalesce(counted.weight_#, 0e0) as weight_#", classes) }}
from {{ counts }} as parents
join {{ subtractions }} on parent = parents.pair >> {{ attribute_bits }}
left join counted
    on counted.pair = parents.pair + ((smaller - parent) * {{ 2 ** attribute_bits }}) and counted.code = parents.code
where {{ total("parents.weight_# - coalesce(counted.weight_#, 0e0)", classes) }} > 0
{% endif %}
