-- One row for each case and each open child that it enters. A missing value enters all, each with its
-- share of the weight. Shares are cumulative, so that the parts add up to the whole exactly.
-- The cases of nodes that are counted by subtraction are written after the others. Level after level, that
-- groups each node's cases together, so that counting stays within the processor's cache.
{% from "tree/macros.sql" import on_grid, outcome, tested_code, word_list %}
{% for comparison in (["<", ">="] if first_subtracted else [none]) %}
select
    child as node,
    label,
    case
        when code > 0 then weight
        else {{ on_grid("weight * share_to", grid) }} - {{ on_grid("weight * share_from", grid) }}
    end as weight,
    {{ word_list(words) }}
from (
    select label, weight, {{ word_list(words) }}, first_route, cut, {{ tested_code(words) }} as code
    from {{ cases }} as cases
    join {{ splits }} as splits on splits.node = cases.node
) as tested
join {{ routes }} on route = first_route + {{ outcome("code") }}
{% if comparison %}
where child {{ comparison }} {{ first_subtracted }}
{% endif %}
{{ "union all" if not loop.last }}
{% endfor %}
