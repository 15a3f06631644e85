{% from "uplift/macros.sql" import own_unit %}

{% macro arms(select, offer) %}
-- One row for each value of a trial's offer column, blank too, the commonest first.
select {{ offer }} as value, count(*) as cases, count(label) as labelled
from ({{ select }}) as trial
group by value
order by cases desc, value
limit 100
{% endmacro %}

{% macro cases(trials, sources) %}
-- One row for each subscriber of each trial whose arm and outcome are known. A control's offer is null.
select *, id as unit
from (
{% for trial, select, offer in trials %}
    {{ "union all" if not loop.first }}
    select
        {{ ("trial %s " % trial.name) | literal }} || snapshot as snapshot,
    {% if trial.has_ids %}
        id,
    {% else %}
        {{ trial.name | literal }} || md5({{ own_unit(["snapshot", "arm", "label"] + sources) }}) as id,
    {% endif %}
        nullif(arm, {{ trial.control | literal }}) as offer,
        cast(label as integer) as churned,
        count(*) over (partition by snapshot) / count(*) over (partition by snapshot, arm) as weight,
        cast(null as double) as risk,
    {% for source in sources %}
        {{ source }},
    {% endfor %}
    -- The offer's column gives the arm, and is never an attribute.
    from (select * replace (null as {{ offer }}), {{ offer }} as arm from ({{ select }}) as stored) as trial
    where arm is not null and label is not null
{% endfor %}
) as cases
{% endmacro %}

{% macro bins(table, column, bins) %}
-- One row for each month, arm and value of an attribute. A number's values are a few quantile bins.
select snapshot, offer, bin, count(*) as cases
from (
    select
        snapshot,
        offer,
        {% if column.is_numeric %}
        -- Rounding up gives the lowest value a bin of its own, however common it is.
        case
            when {{ column.source }} is not null then ceil({{ bins }} * percent_rank() over by_value)
        end as bin
        {% else %}
        {{ column.source }} as bin
        {% endif %}
    from {{ table | identifier }}
    window by_value as (partition by snapshot order by {{ column.source }})
) as binned
group by snapshot, offer, bin
{% endmacro %}
